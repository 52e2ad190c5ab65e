"""A term's marks.

The record only grows: it holds who sent which copy, and what the instructor decided. Who is who,
which copy counts and every mark are worked out from it afresh on each run, so the order of the
downloads cannot matter. nbgrader's gradebook and folders show the result.
"""
