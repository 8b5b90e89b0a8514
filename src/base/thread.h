/* Threads that leave every signal to the main one. */
#ifndef HEAPTOP_BASE_THREAD_H
#define HEAPTOP_BASE_THREAD_H
#include <pthread.h>

/* Failure is fatal. */
pthread_t thread_start(void *(*run)(void *argument), void *argument);

#endif
