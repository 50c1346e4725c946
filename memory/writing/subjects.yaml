# Roles that a person has one of at a time. A new name for one is a correction, not a second person.
one_each: [father, mother, spouse, partner]
