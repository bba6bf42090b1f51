"""A table for several devices: messages in, and to each device its own seat's view out.

`server.py` has the sockets and `room.py` decides who may do what, among the chairs of `roster.py`
and in the game of `match.py`. All that a device is sent is made in `updates.py` and `advice.py`.
At the other end is `page/`, which a browser draws, or `guest.py`, for another terminal.
"""
