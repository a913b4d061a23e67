"""One module for each rung: it calls its back end, and checks what comes back."""
