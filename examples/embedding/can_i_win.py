"""Calls libnimber through ctypes: python3 can_i_win.py [path/to/libnimber.so]"""

import sys
from ctypes import CDLL, POINTER, byref, c_bool, c_char_p, c_int64, c_void_p
from ctypes.util import find_library

nimber = CDLL(sys.argv[1] if len(sys.argv) > 1 else find_library("nimber"))
nimber.nimber_context_new.argtypes = [c_void_p, c_void_p]
nimber.nimber_context_new.restype = c_void_p
nimber.nimber_context_release.argtypes = [c_void_p]
nimber.nimber_message.argtypes = [c_void_p]
nimber.nimber_message.restype = c_char_p
nimber.nimber_can_i_win.argtypes = [c_void_p, c_int64, c_int64, c_void_p, POINTER(c_bool)]


def can_i_win(largest, target):
    context = nimber.nimber_context_new(None, None)
    try:
        wins = c_bool()
        if nimber.nimber_can_i_win(context, largest, target, None, byref(wins)) != 0:
            raise ValueError(nimber.nimber_message(context).decode())
        return wins.value
    finally:
        nimber.nimber_context_release(context)


print(can_i_win(10, 11), can_i_win(10, 12))
