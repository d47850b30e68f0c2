"""The UCI engine alone, without the command line."""

import sys

from tabiya.frontends.uci.session import main

sys.exit(main())
