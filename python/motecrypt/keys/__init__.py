"""Key and signature files: reading what people have, exporting, signing and checking."""
