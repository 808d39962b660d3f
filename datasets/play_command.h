/* Shell commands that play song.flac through a written set. Any path stays one piece of text. */
#pragma once

/* `gain_db` is added to the player's own, as far as it allows. */
char *play_command_for_sofa(const char *path, double gain_db);
char *play_command_for_hesuvi(const char *path, double rate_hz);
