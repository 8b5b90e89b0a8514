#pragma once

int price_of(const char *item);
int with_tax(int cents);
void charge(const char *card, int cents);
