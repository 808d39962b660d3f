#include "tests/support/server.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

static bool send_text(int client, const char *text, size_t size)
{
    return send(client, text, size, MSG_NOSIGNAL) == (ssize_t)size;
}

static void turn_away(const Server *server, int client, Fault fault)
{
    g_autoptr(GString) head = g_string_new("HTTP/1.0 ");
    g_string_append(head, fault == FAULT_TOO_MANY ? "429 Too Many Requests" : "503 Unavailable");
    if (server->retry_after_seconds)
        g_string_append_printf(head, "\r\nRetry-After: %d", server->retry_after_seconds);
    g_string_append(head, "\r\nContent-Length: 4\r\n\r\nbusy");
    send_text(client, head->str, head->len);
}

static void send_file(const Server *server, int client, const char *path, Fault fault)
{
    g_autofree char *file = g_build_filename(server->folder, path, NULL), *body = NULL;
    size_t size = 0;
    const bool is_found = fault != FAULT_NOT_FOUND && g_file_get_contents(file, &body, &size, NULL);
    const char *content =
        is_found && fault != FAULT_ERROR_PAGE ? body : "<html>Please log in</html>";
    size = content == body ? size : strlen(content);
    const size_t copies = fault == FAULT_ENDLESS ? 1000 : 1;
    g_autofree char *head = g_strdup_printf("HTTP/1.0 %s\r\nContent-Length: %zu\r\n\r\n",
                                            is_found ? "200 OK" : "404 Not Found", copies * size);
    bool is_open = send_text(client, head, strlen(head));
    for (size_t i = 0; i < copies && is_open; i++)
        is_open = send_text(client, content, fault == FAULT_CUT_OFF ? size / 2 : size);
}

/* Starts an answer, and sends no more until the client hangs up. */
static void stall(int client)
{
    static const char start[] = "HTTP/1.0 200 OK\r\nContent-Length: 3\r\n\r\na";
    char byte = 0;
    check_that(send_text(client, start, strlen(start)) && read(client, &byte, 1) <= 0);
}

static void answer(Server *server, int client, const char *path)
{
    const bool is_faulty = strstr(path, server->faulty) && server->faults_left-- > 0;
    const Fault fault = is_faulty ? server->fault : FAULT_NONE;
    server->requests++;
    if (fault == FAULT_TOO_MANY || fault == FAULT_UNAVAILABLE)
        turn_away(server, client, fault);
    else if (fault == FAULT_STALLED)
        stall(client);
    else if (fault != FAULT_SILENT)
        send_file(server, client, path, fault);
}

static void *serve(void *context)
{
    Server *server = context;
    for (int client = 0; (client = accept(server->socket, NULL, NULL)) >= 0; close(client)) {
        char request[2048] = "", path[512];
        if (read(client, request, sizeof request - 1) > 0 &&
            sscanf(request, "GET %511s", path) == 1)
            answer(server, client, path);
    }
    return NULL;
}

Server *server_start(const char *folder, const char *faulty)
{
    Server *server = g_new0(Server, 1);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {g_htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    server->socket = socket(AF_INET, SOCK_STREAM, 0);
    check_that(fcntl(server->socket, F_SETFD, FD_CLOEXEC) == 0 &&
               bind(server->socket, (void *)&address, size) == 0 &&
               listen(server->socket, 8) == 0 &&
               getsockname(server->socket, (void *)&address, &size) == 0);
    server->url = g_strdup_printf("http://127.0.0.1:%d", g_ntohs(address.sin_port));
    server->folder = g_strdup(folder);
    server->faulty = faulty;
    server->faults_left = G_MAXINT;
    check_that(pthread_create(&server->thread, NULL, serve, server) == 0);
    return server;
}

void server_stop(Server *server)
{
    shutdown(server->socket, SHUT_RDWR);
    pthread_join(server->thread, NULL);
    close(server->socket);
    g_free(server->url);
    g_free(server->folder);
    g_free(server);
}
