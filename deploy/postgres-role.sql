-- Row-level security does not bind a superuser, so the service gets a plain role.
\getenv password ROLE_PASSWORD
CREATE ROLE mnemoray LOGIN PASSWORD :'password';
CREATE DATABASE mnemoray OWNER mnemoray;
