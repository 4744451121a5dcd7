// Stands in for node:child_process in Commander, which loads it at once for a kind of subcommand that we do not have.
exports.spawn = (...args) => require("node:child_process").spawn(...args);
