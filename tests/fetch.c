#include "datasets/download/fetch.h"
#include "tests/support/server.h"
#include "tests/support/tmux.h"

/* The checksums are the standard test vectors of SHA-256. */
static const ManifestFile FILES[] = {
    {"one.txt", "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"},
    {"deep/two.txt", "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1"},
};
static const Manifest MANIFEST = {FILES, 2, 1000};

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
    assert_int_equal(server->requests, 1 + FAULT_ENDLESS + 1);

    write_text("copy/one.txt", "abd");
    check_that(fetch_files(&MANIFEST, server->url, "copy", &ALONE, &downloaded, NULL));
    shell_do("diff -r site copy");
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
    tmux_keys("d");
    tmux_expect("cannot download");
    server->fault = FAULT_NONE;
    tmux_keys("d");
    tmux_expect("CIPIC, 35[\\s\\S]*Mean .* 4\\.67");
    tmux_keys("q");
    tmux_expect_exit(0);
}

RUN_TESTS(CASE(a_bad_download_is_never_kept_and_a_restart_keeps_the_good_ones),
          CASE(cipic_is_used_only_once_it_is_all_there),
          SCREEN_CASE(the_explorer_offers_the_download))
