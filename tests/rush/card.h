/* Ways to spoil DATABASE-enroll, the file that names the queue. */
#ifndef CARD_H
#define CARD_H

typedef enum Damage { DELETED, EMPTIED, CUT_SHORT, GARBAGE, ALTERED, DAMAGE_COUNT } Damage;

/* Spoils the card, and moves the clock on so that each connection reads it at its next call. */
void damage_card(Damage damage);

#endif
