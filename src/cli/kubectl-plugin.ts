#!/usr/bin/env node
// The launcher again. The command tells by its file's name that kubectl runs it, and a shim hides the name of a link.
import "./launch.js";
