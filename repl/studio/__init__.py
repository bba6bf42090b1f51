"""The studio, and playable files: one page with an editor and a table, over two transports.

`desk.py` answers the page, whether that is over a socket (`server.py`) or from a worker in the
same browser (`worker.py`). `packing.py` makes the page into a single file.
"""
