"""Charts on disk. What cannot be settled is refused, with the option that settles it.

`shapes` turns a sheet into rows of hands, `layout` finds the lines of a label and cells among them, `hands` settles
what the labels mean, and `reading` makes the chart.
"""
