"""The look of figures, tables and pages, and the field's wording."""
