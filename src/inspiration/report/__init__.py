"""Tables → statistics → figures. Nothing here trains."""
