"""Each column's type and unit: tallied, inferred, and then noted or doubted."""
