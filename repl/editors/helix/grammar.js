// Just the words of a .dice file, which is all that colours need.
module.exports = grammar({
  name: "dice",
  rules: {
    ruleset: ($) => repeat(choice($.comment, $.text, $.number, $.word, $.sign)),
    comment: () => /#.*/,
    text: () => /["“„«][^"“”»\n]*["“”»]?/,
    number: () => token(prec(1, /[0-9]*d[0-9]+|[0-9]+/)),
    word: () => /[\p{L}_][\p{L}\p{N}_]*/,
    sign: () => token(prec(-1, /\S/)),
  },
});
