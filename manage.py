#!/usr/bin/env python
from refunddesk.cli.main import main

if __name__ == "__main__":
    main()
