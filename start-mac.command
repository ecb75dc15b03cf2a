#!/bin/sh
# Double-click to set up and start Pyramid Companion. Arguments go to `pyramids`.
cd "$(dirname "$0")" && exec sh scripts/launch.sh "$@"
