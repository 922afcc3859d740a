"""A copy of the whole store in a folder, in a form that no back end is part of."""
