"""Plays a Lua game against you: python3 play.py sticks.lua [path/to/libnimber-lua.so]"""

import sys
from ctypes import CDLL, Structure, byref, c_bool, c_char_p, c_int, c_size_t, c_void_p
from ctypes.util import find_library

lib = CDLL(sys.argv[2] if len(sys.argv) > 2 else find_library("nimber-lua"))
lib.nimber_context_new.restype = lib.nimber_match_position.restype = c_void_p
lib.nimber_message.restype, lib.nimber_match_is_over.restype = c_char_p, c_bool
context = c_void_p(lib.nimber_context_new(None, None))
script, start, match = c_void_p(), c_void_p(), c_void_p()


class Buffer(Structure):
    _fields_ = [("context", c_void_p), ("data", c_char_p), ("size", c_size_t),
                ("capacity", c_size_t), ("status", c_int)]


def check(status, complain=sys.exit):
    if status != 0:
        complain(lib.nimber_message(context).decode())


check(lib.nimber_script_open(context, sys.argv[1].encode(), None, byref(script)))
check(lib.nimber_script_position(script, None, c_size_t(0), byref(start)))
check(lib.nimber_match_new(start, None, byref(match)))
while not lib.nimber_match_is_over(match):
    text = Buffer(context)
    check(lib.nimber_position_print(c_void_p(lib.nimber_match_position(match)), byref(text)))
    print(text.data.decode())
    lib.nimber_buffer_free(byref(text))
    if lib.nimber_match_turn(match) == 1:
        check(lib.nimber_match_play_text(match, input("Your move: ").encode(), None), print)
    else:
        check(lib.nimber_match_reply(match, None, None))
print(["It is a draw.", "You win.", "nimber wins."][lib.nimber_match_winner(match)])
