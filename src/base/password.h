/* Whether a password is fit to face a network. */
#pragma once

/* Why it could be guessed, in words that follow "the password", or NULL. */
const char *password_weakness(const char *password, const char *unit_name);
