"""`python -m narratives.cli`."""

from narratives.cli import main

raise SystemExit(main())
