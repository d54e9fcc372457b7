"""What the engine is known to get wrong or to lack, found by comparing with Excel's results and LibreOffice's.

A formula is reworded, for the engine alone, so that it gives Excel's answer. Failing that, it is left out."""
