/* A small web server on the loopback interface that can misbehave. */
#pragma once

#include "tests/support/test.h"

#include <pthread.h>

typedef enum {
    FAULT_NONE,
    FAULT_NOT_FOUND,
    FAULT_CUT_OFF,
    FAULT_ERROR_PAGE,
    FAULT_ENDLESS,
    FAULT_TOO_MANY,
    FAULT_UNAVAILABLE,
    FAULT_SILENT,
    FAULT_STALLED
} Fault;

typedef struct Server {
    char *url, *folder;
    int socket;
    pthread_t thread;
    atomic_int requests;
    _Atomic Fault fault; /* it applies to paths that contain `faulty` */
    const char *faulty;
    atomic_int faults_left;         /* after which it behaves; very many at first */
    atomic_int retry_after_seconds; /* 0 for no such header */
} Server;

Server *server_start(const char *folder, const char *faulty);
void server_stop(Server *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Server, server_stop)
