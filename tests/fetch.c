#include "datasets/locate.h"
#include "tests/support/server.h"
#include "tests/support/tmux.h"

/* The checksums are the standard test vectors of SHA-256. */
static const ManifestFile FILES[] = {
    {"one.txt", "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"},
    {"deep/two.txt", "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1"},
};
static const Manifest MANIFEST = {.files = FILES, .count = 2, .max_file_bytes = 1000};
static const Manifest FIRST_ONLY = {.files = FILES, .count = 1, .max_file_bytes = 1000};

TEST(a_bad_download_is_never_kept_and_a_restart_keeps_the_good_ones)
{
    write_text("site/one.txt", "abc");
    write_text("site/deep/two.txt", "abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq");
    g_autoptr(Server) server = server_start("site", "two");
    size_t downloaded = 0;
    for (Fault fault = FAULT_NOT_FOUND; fault <= FAULT_ENDLESS; fault++) {
        g_autoptr(GError) error = NULL;
        server->fault = fault;
        check_that(!fetch_files(&MANIFEST, server->url, "copy", &ALONE, &downloaded, &error));
        check_contains(error->message, "deep/two.txt");
        g_autofree char *kept = shell_output("find copy -type f");
        assert_string_equal(kept, "copy/one.txt\n");
    }
    server->fault = FAULT_NONE;
    check_that(fetch_files(&MANIFEST, server->url, "copy", &ALONE, &downloaded, NULL));
    assert_int_equal(downloaded, 1);
    /* Only the dropped connection is tried three times more. */
    assert_int_equal(server->requests, 1 + FAULT_ENDLESS + 3 + 1);

    write_text("copy/one.txt", "abd");
    check_that(fetch_files(&MANIFEST, server->url, "copy", &ALONE, &downloaded, NULL));
    shell_do("diff -r site copy");
}

/* Returns the seconds that it took. */
static double fetch_afresh(Server *server, const Work *work, GError **error)
{
    shell_do("rm -rf again");
    server->requests = 0;
    size_t downloaded = 0;
    g_autoptr(GTimer) timer = g_timer_new();
    const bool is_fetched =
        fetch_files(&FIRST_ONLY, server->url, "again", work, &downloaded, error);
    check_that(is_fetched == !error &&
               is_fetched == g_file_test("again/one.txt", G_FILE_TEST_EXISTS));
    return g_timer_elapsed(timer, NULL);
}

TEST(a_busy_server_or_a_dropped_connection_is_tried_again)
{
    write_text("site/one.txt", "abc");
    g_autoptr(Server) server = server_start("site", "one");
    static const Fault passing[] = {FAULT_CUT_OFF, FAULT_SILENT, FAULT_TOO_MANY, FAULT_UNAVAILABLE};
    for (size_t i = 0; i < G_N_ELEMENTS(passing); i++) {
        server->fault = passing[i];
        server->faults_left = 1;
        fetch_afresh(server, &ALONE, NULL);
        assert_int_equal(server->requests, 2);
    }
    server->faults_left = server->retry_after_seconds = 1;
    check_that(fetch_afresh(server, &ALONE, NULL) >= 1);
}

TEST(a_stalled_connection_is_tried_again)
{
    write_text("site/one.txt", "abc");
    g_autoptr(Server) server = server_start("site", "one");
    server->fault = FAULT_STALLED;
    server->faults_left = 1;
    Manifest impatient = FIRST_ONLY;
    impatient.stall_seconds = 1;
    size_t downloaded = 0;
    check_that(fetch_files(&impatient, server->url, "stalled", &ALONE, &downloaded, NULL));
    check_that(server->requests >= 2);
    shell_do("cmp site/one.txt stalled/one.txt");
}

typedef struct Canceller {
    const Server *server;
    atomic_bool cancel;
} Canceller;

static void *cancel_during_wait(void *context)
{
    Canceller *canceller = context;
    while (canceller->server->requests == 0)
        g_usleep(1000);
    g_usleep(200000);
    canceller->cancel = true;
    return NULL;
}

TEST(a_wait_can_be_cancelled_and_a_long_one_is_left_to_the_user)
{
    g_autoptr(Server) server = server_start("site", "one");
    server->fault = FAULT_TOO_MANY;
    server->retry_after_seconds = 60;
    Canceller canceller = {.server = server};
    g_autoptr(GError) cancelled = NULL, refused = NULL;
    GThread *thread = g_thread_new("canceller", cancel_during_wait, &canceller);
    const double seconds = fetch_afresh(server, &(Work){.cancel = &canceller.cancel}, &cancelled);
    g_thread_join(thread);
    check_that(seconds < 30 && error_is(cancelled, ERROR_CANCELLED));

    server->retry_after_seconds = 3600;
    fetch_afresh(server, &ALONE, &refused);
    check_contains(refused->message, "60 minutes");
    assert_int_equal(server->requests, 1);
}

TEST(two_databases_never_share_a_folder)
{
    g_autoptr(Server) server = server_start("site", "none");
    write_text("mine/deep/anna.SOFA", "");
    check_refused(1, "deep/anna.SOFA", "earmap fetch --url %s --data mine", server->url);
    check_refused(1, "deep/anna.SOFA", "earmap fetch hutubs --url %s --data mine", server->url);
    write_text("half/HRIRs/pp1_HRIRs_measured.sofa", "");
    check_refused(1, "no part of SONICOM", "earmap fetch sonicom --url %s --data half",
                  server->url);
    link_cipic("both", "003|008");
    check_refused(1, "standard_hrir_database", "earmap fetch hutubs --url %s --data both",
                  server->url);
    check_refused(2, "cipic, hutubs or sonicom", "earmap fetch ari --url %s", server->url);
    assert_int_equal(server->requests, 0);

    write_text("me.csv", "measure,value\nx1,15\n");
    shell_do("earmap personalize --simulated --method mean --anthro me.csv -o "
             "both/me.sofa && earmap info both");
    g_autofree char *sofa = real_data("sofa/listen_1002_48k.sofa");
    shell_do("ln -s '%s' both/anna.sofa", sofa);
    check_refused(1, "SOFA files, such as anna.sofa", "earmap info both");
}

/* The real data has ten of the subjects, of which the first is number 1. */
TEST(hutubs_is_verified_and_then_known_by_its_name)
{
    g_autofree char *hutubs = real_data("hutubs"), *folder = download_folder(&DOWNLOAD_HUTUBS);
    shell_do(
        "mkdir -p mirror/HUTUBS/HRIRs && cd mirror/HUTUBS && "
        "find '%s' -name '*.sofa' -exec ln -s {} HRIRs \\; -o -name '*.csv' -exec ln -s {} . \\;",
        hutubs);
    g_autoptr(Server) server = server_start("mirror", "none");
    check_refused(1, "404", "EARMAP_DATA=elsewhere earmap fetch hutubs --url %s", server->url);
    shell_do("cmp mirror/HUTUBS/HRIRs/pp1_*.sofa '%s'/HRIRs/pp1_*.sofa", folder);
    check_refused(1, "earmap fetch hutubs", "earmap info hutubs");
    check_refused(1, "earmap fetch sonicom", "earmap run --data sonicom");

    shell_do("cp -rL --remove-destination mirror/HUTUBS/* '%s' && cd '%s/HRIRs' && "
             "for n in $(seq 96); do touch pp${n}_HRIRs_measured.sofa; done",
             folder, folder);
    g_autoptr(GPtrArray) present = locate_downloads();
    check_that(present->len == 1 && present->pdata[0] == &DOWNLOAD_HUTUBS);
    g_autofree char *found = locate_folder("hutubs");
    assert_string_equal(found, folder);
    g_autoptr(Dataset) dataset = locate_open_any("hutubs", NULL);
    assert_string_equal(dataset->name, "HUTUBS");
    check_that(dataset_is_unchanged(dataset));

    shell_do("rm -r '%s' && mv mirror/HUTUBS hutubs", folder);
    g_autoptr(Dataset) own = locate_open("hutubs", NULL);
    assert_string_equal(own->name, "hutubs");
}

TEST(cipic_is_used_only_once_it_is_all_there)
{
    g_autofree char *cipic = real_data("cipic");
    g_autoptr(Server) server = server_start(cipic, "subject_163");
    server->fault = FAULT_CUT_OFF;
    check_refused(1, "subject_163", "earmap fetch --url %s", server->url);
    g_autoptr(json_t) before =
        shell_json("earmap run --conditions none --subjects 5 --format json");
    check_that(json_is_true(json_at(before, "dataset/simulated")));

    server->fault = FAULT_NONE;
    g_autofree char *said = shell_output("earmap fetch --url %s/", server->url);
    check_contains(said, "3 files downloaded and 44 already there");
    g_autoptr(json_t) after = shell_json("earmap run --conditions none --format json");
    assert_string_equal(json_string_value(json_at(after, "dataset/name")), "CIPIC");
}

TEST(the_explorer_offers_the_download)
{
    g_autofree char *cipic = real_data("cipic");
    g_autoptr(Server) server = server_start(cipic, "subject_009");
    server->fault = FAULT_NOT_FOUND;
    g_autofree char *command =
        g_strconcat("XDG_DATA_HOME=$PWD/other earmap --conditions none --url ", server->url, NULL);
    tmux_start(80, 24, command);
    tmux_expect("Download CIPIC");
    tmux_keys("Down Enter");
    tmux_expect("cannot download");
    server->fault = FAULT_NONE;
    tmux_keys("Enter");
    tmux_expect("CIPIC, 35[\\s\\S]*Mean .* 4\\.67");
    tmux_keys("q");
    tmux_expect_exit(0);
}

RUN_TESTS(CASE(a_bad_download_is_never_kept_and_a_restart_keeps_the_good_ones),
          CASE(a_busy_server_or_a_dropped_connection_is_tried_again),
          CASE(a_stalled_connection_is_tried_again),
          CASE(a_wait_can_be_cancelled_and_a_long_one_is_left_to_the_user),
          CASE(two_databases_never_share_a_folder),
          CASE(hutubs_is_verified_and_then_known_by_its_name),
          CASE(cipic_is_used_only_once_it_is_all_there),
          SCREEN_CASE(the_explorer_offers_the_download))
