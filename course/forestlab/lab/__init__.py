"""What runs in the Jupyter server or in the browser."""
