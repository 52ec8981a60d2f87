"""What figures and the report call things."""

MATERIAL_NAMES = {"pseudo": "Pseudo-patterns", "distorted": "Distorted patterns"}
SCHEME_NAMES = {
    "none": "No rehearsal",
    "stored": "Stored pseudo-items",
    "reverberating": "Two reverberating networks",
}
