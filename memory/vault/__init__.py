"""Values that open only with the person's passphrase, their device and the server together."""
