"""Charts on disk. What cannot be settled is refused, with the option that settles it.

`layout` finds lines of a label and cells, `hands` settles what the labels mean, and `reading` makes the chart.
"""
