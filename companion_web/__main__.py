import sys

from companion_web.cli import main

sys.exit(main())
