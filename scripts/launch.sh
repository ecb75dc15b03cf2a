#!/bin/sh
# The launcher for macOS and Linux: runs scripts/start.py from the checkout, even on a computer with no Python.

start_companion() {
  # On a Mac without the developer tools, /usr/bin/python3 only offers to install them.
  if [ "$(uname)" != Darwin ] || xcode-select --print-path >/dev/null 2>&1; then
    if python3 -c "import ensurepip" 2>/dev/null; then
      python3 scripts/start.py "$@"
      return
    fi
  fi
  PATH=$PWD/.uv/bin:$PATH
  if ! command -v uv >/dev/null; then
    echo "Fetching uv, which installs Python and the libraries."
    installer=https://astral.sh/uv/install.sh
    { curl --fail --silent --show-error --location $installer || wget --quiet --output-document=- $installer; } |
      UV_UNMANAGED_INSTALL=$PWD/.uv/bin sh
  fi
  if ! command -v uv >/dev/null; then
    echo "uv could not be downloaded. Check the internet connection, or install Python from python.org." >&2
    return 1
  fi
  uv run scripts/start.py "$@"
}

echo "Starting Pyramid Companion. Keep this window open while you play."
start_companion "$@"
status=$?
if [ $status -ne 0 ] && [ $status -ne 130 ]; then
  echo "Pyramid Companion stopped, for the reason above. docs/troubleshooting.md has more help." >&2
  if [ -t 0 ]; then
    printf "Press Enter to close this window."
    read -r _
  fi
fi
exit $status
