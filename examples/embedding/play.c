/* Plays a game whose rules are in a Lua script. Type a move's label.

       cc play.c $(pkg-config --cflags --libs nimber-lua) -o play && ./play sticks.lua */
#include <nimber_lua.h>
#include <stdio.h>
#include <stdlib.h>

enum { YOU = 1 };

static nimber_context *context;

static void check(nimber_status status) {
    if (status == NIMBER_OK) return;
    fprintf(stderr, "%s: %s\n", nimber_status_name(status), nimber_message(context));
    exit(1);
}

/* False at the end of the input. */
static bool ask_player(nimber_match *match) {
    for (char line[256]; fgets(line, sizeof line, stdin); puts(nimber_message(context)))
        if (nimber_match_play_text(match, line, NULL) == NIMBER_OK) return true;
    return false;
}

static const char *outlook(const nimber_decision *decision) {
    if (decision->moves.count == 0) return "the game is over";
    if (!decision->is_proved) return "nothing is proved yet";
    return decision->outcome == NIMBER_WIN ? "a move wins" : "no move wins";
}

/* Returns whether a move was made. */
static bool take_turn(nimber_match *match) {
    bool is_yours = nimber_match_turn(match) == YOU, moves = !nimber_match_is_over(match);
    nimber_buffer text = {context};
    nimber_decision decision;
    check(nimber_position_print(nimber_match_position(match), &text));
    check(nimber_match_choose(match, NULL, &(nimber_limits){.seconds = 0.5}, &decision));
    printf("%s, %s turn: %s\n", text.data, is_yours ? "your" : "my", outlook(&decision));
    if (moves && is_yours)
        moves = ask_player(match);
    else if (moves)
        check(nimber_match_play_move(match, decision.moves.items, NULL));
    nimber_moves_free(&decision.moves);
    nimber_buffer_free(&text);
    return moves;
}

int main(int argc, char **argv) {
    context = nimber_context_new(NULL, NULL);
    nimber_script *script;
    nimber_position *start;
    nimber_match *match;
    check(nimber_script_open(context, argc > 1 ? argv[1] : "sticks.lua", NULL, &script));
    check(nimber_script_position(script, NULL, 0, &start));
    check(nimber_match_new(start, NULL, &match));
    while (take_turn(match)) continue;
    const char *endings[] = {"It is a draw.", "You win.", "I win."};
    if (nimber_match_is_over(match)) puts(endings[nimber_match_winner(match)]);
    nimber_match_free(match);
    nimber_position_release(start);
    nimber_script_close(script);
    nimber_context_release(context);
}
