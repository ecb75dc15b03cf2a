#!/bin/sh
# Double-click to set up and start Pyramid Companion. Arguments go to `pyramids`.
cd "$(dirname "$0")" || exit 1

# A file manager gives no terminal, so open one to show the progress and any error.
if [ $# -eq 0 ] && [ ! -t 0 ] && [ -n "$DISPLAY$WAYLAND_DISPLAY" ]; then
  for terminal in "x-terminal-emulator -e" "ptyxis --" "gnome-terminal --" "konsole -e" "xfce4-terminal -x" "xterm -e"; do
    command -v "${terminal%% *}" >/dev/null && exec $terminal "$PWD/start-linux.sh"
  done
fi
exec sh scripts/launch.sh "$@"
