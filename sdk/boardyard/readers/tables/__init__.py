"""Tables: delimited text and Parquet.

`delimited` and `parquet` give a `Table` of cells. `dialects` and `layout` work out from its headings what the columns
are, `rows` turns cells into times and numbers, and `traces` turns those into chunks.
"""
