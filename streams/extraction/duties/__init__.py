"""Who must, must not or may do what, on what conditions and by when. Pure: a text and its provisions in, spans out.

`finding.find` is the way in. A sentence is read only up to a bounded length, so the time taken grows with the text.
"""
