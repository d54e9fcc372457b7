"""The parts of a result that several tools share: facts for the model, and views for the screen."""
