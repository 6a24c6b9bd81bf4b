"""What people read: figures, tables, notebooks, the site and the write-up."""
