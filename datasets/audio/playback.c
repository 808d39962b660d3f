#include "datasets/audio/playback.h"

#ifdef HAVE_LIBPULSE
#include <pulse/pulseaudio.h>

/* The sink works in steps of STEP_MS, and the server holds HELD_MS, which rides out a busy machine
 * or a slow link. A turn of the loop that takes far longer than it waits means a suspension. */
enum { STEP_MS = 20, HELD_MS = 200, POLL_MS = 5, SUSPENDED_MS = 700, PATIENCE_MS = 3000 };

typedef struct Player {
    const Clip *clip;
    pa_mainloop *loop;
    pa_context *context;
    pa_stream *stream;
    pa_operation *draining;
    size_t sent; /* frames */
} Player;

static void player_clear(Player *player)
{
    g_clear_pointer(&player->draining, pa_operation_unref);
    if (player->context)
        pa_context_disconnect(player->context);
    g_clear_pointer(&player->stream, pa_stream_unref);
    g_clear_pointer(&player->context, pa_context_unref);
    g_clear_pointer(&player->loop, pa_mainloop_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Player, player_clear)

static bool open_stream(Player *player)
{
    const pa_sample_spec format = {.format = PA_SAMPLE_FLOAT32NE,
                                   .rate = (uint32_t)player->clip->rate_hz,
                                   .channels = EAR_COUNT};
    const uint32_t step = (uint32_t)pa_usec_to_bytes(STEP_MS * PA_USEC_PER_MSEC, &format);
    const pa_buffer_attr buffer = {.maxlength = UINT32_MAX,
                                   .tlength = HELD_MS / STEP_MS * step,
                                   .prebuf = step,
                                   .minreq = step};
    player->stream = pa_stream_new(player->context, "Noise bursts", &format, NULL);
    return player->stream && pa_stream_connect_playback(player->stream, NULL, &buffer,
                                                        PA_STREAM_EARLY_REQUESTS, NULL, NULL) == 0;
}

static bool feed(Player *player)
{
    const size_t frame_bytes = EAR_COUNT * sizeof(float),
                 left = player->clip->length - player->sent;
    const size_t count = MIN(left, pa_stream_writable_size(player->stream) / frame_bytes);
    if (count > 0 &&
        pa_stream_write(player->stream, player->clip->frames + EAR_COUNT * player->sent,
                        count * frame_bytes, NULL, 0, PA_SEEK_RELATIVE) != 0)
        return false;
    player->sent += count;
    if (count == left && !player->draining)
        player->draining = pa_stream_drain(player->stream, NULL, NULL);
    return count < left || player->draining;
}

/* Waits a moment for the server, and takes the next step. False if the connection has failed. */
static bool advance(Player *player)
{
    if (pa_mainloop_prepare(player->loop, POLL_MS * PA_USEC_PER_MSEC) < 0 ||
        pa_mainloop_poll(player->loop) < 0 || pa_mainloop_dispatch(player->loop) < 0)
        return false;
    const pa_context_state_t state = pa_context_get_state(player->context);
    if (state != PA_CONTEXT_READY)
        return PA_CONTEXT_IS_GOOD(state);
    if (!player->stream)
        return open_stream(player);
    const pa_stream_state_t stream_state = pa_stream_get_state(player->stream);
    return stream_state == PA_STREAM_READY ? feed(player) : PA_STREAM_IS_GOOD(stream_state);
}

static bool fail_at_server(const Player *player, int cause, GError **error)
{
    /* libpulse takes a forwarded socket for a local one, and tries to share memory through it. */
    if (cause == PA_ERR_PROTOCOL)
        return fail(error, ERROR_OUTPUT,
                    "the sound server broke off; over SSH, add enable-shm = no to "
                    "~/.config/pulse/client.conf");
    if (player->stream)
        return fail(error, ERROR_OUTPUT, "the sound server stopped playing (%s)",
                    pa_strerror(cause));
    return fail(error, ERROR_OUTPUT, "there is no sound server (%s); over SSH, forward its socket",
                pa_strerror(cause));
}

static int64_t now_ms(void)
{
    return g_get_monotonic_time() / G_TIME_SPAN_MILLISECOND;
}

bool playback_play(const Clip *clip, const Work *work, GError **error)
{
    g_auto(Player) player = {.clip = clip, .loop = pa_mainloop_new()};
    player.context =
        player.loop ? pa_context_new(pa_mainloop_get_api(player.loop), PACKAGE_NAME) : NULL;
    if (!player.context)
        return fail_at_server(&player, PA_ERR_INTERNAL, error);
    if (pa_context_connect(player.context, NULL, PA_CONTEXT_NOAUTOSPAWN, NULL) != 0)
        return fail_at_server(&player, pa_context_errno(player.context), error);
    int64_t turned_ms = now_ms(), fed_ms = turned_ms;
    while (!player.draining || pa_operation_get_state(player.draining) == PA_OPERATION_RUNNING) {
        const size_t sent = player.sent;
        if (!work_continues(work, error))
            return false;
        if (!advance(&player))
            return fail_at_server(&player, pa_context_errno(player.context), error);
        if (now_ms() - turned_ms > SUSPENDED_MS)
            return fail(error, ERROR_CANCELLED, "the sound was stopped");
        turned_ms = now_ms();
        if (player.sent > sent)
            fed_ms = turned_ms;
        if (turned_ms - fed_ms > PATIENCE_MS)
            return fail_at_server(&player, PA_ERR_TIMEOUT, error);
    }
    return true;
}
#else
bool playback_play(G_GNUC_UNUSED const Clip *clip, G_GNUC_UNUSED const Work *work, GError **error)
{
    return fail(error, ERROR_OUTPUT,
                "this build cannot use a sound server; install libpulse, and build again");
}
#endif
