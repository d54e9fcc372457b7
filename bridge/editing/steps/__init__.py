"""The steps of an edit. Each is a model, which gives the schema, with a method that carries it out."""
