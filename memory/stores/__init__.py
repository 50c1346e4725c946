"""SQL, the key store and the volatile stores."""
