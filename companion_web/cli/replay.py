"""`pyramids replay`: judges a misread report again, and prints the old and new results side by side."""

import json
from argparse import Namespace
from dataclasses import asdict

from companion_web.reports.archive import collect_versions, read_report
from companion_web.reports.replay import replay_frames
from companion_web.reports.summary import ReadingSummary
from vision.detection.eye import Eye


def run(arguments: Namespace) -> int:
    report_versions, frames = read_report(arguments.report)
    eye, current_versions = Eye(arguments.model), collect_versions(arguments.model)
    if arguments.json:
        print(json.dumps({"versions": {"then": report_versions, "now": current_versions}}))
    else:
        for when, used in (("then", report_versions), ("now", current_versions)):
            print(f"Versions {when}: {', '.join(f'{name} {number}' for name, number in used.items())}")
    for number, (frame, now) in enumerate(zip(frames, replay_frames(frames, eye), strict=True), 1):
        name, actions = f"{number}.jpg", frame.position.length
        if arguments.json:
            print(json.dumps({"picture": name, "actions": actions, "then": asdict(frame.summary), "now": asdict(now)}))
        else:
            print(f"\n{name}, {'during set-up' if frame.confirmed is None else f'before action {actions + 1}'}")
            _print_summary("then", frame.summary)
            _print_summary("now", now)
    return 0


def _print_summary(when: str, summary: ReadingSummary) -> None:
    print(f"  {when:<4}  read   {'; '.join(summary.read) or 'nothing new'}")
    for verdict in summary.ruled:
        print(f"  {when:<4}  ruled  {verdict}")
