/* Ways to spoil DATABASE-enroll, the file that names the queue. */
#ifndef LOCATOR_H
#define LOCATOR_H

typedef enum Damage { DELETED, EMPTIED, CUT_SHORT, GARBAGE, ALTERED, DAMAGE_COUNT } Damage;

/* Spoils the locator, and moves the clock on so that each connection reads it at its next call. */
void damage_locator(Damage damage);

#endif
