import webbrowser

from companion_web.cli import main


def test_a_second_launch_opens_the_running_page_unless_its_settings_differ(launch, tmp_path, monkeypatch, capsys):
    _, address = launch()
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    data_flags = ["--data", str(tmp_path / "data")]
    assert (main(data_flags), opened) == (0, [address])
    assert (main(["demo", *data_flags]), main(["--no-browser", *data_flags]), opened) == (2, 2, [address])
    assert address in capsys.readouterr().err
