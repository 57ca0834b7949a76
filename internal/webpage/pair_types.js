// What each type of pair means, with an example.
const pairTypes = {
  "PRON-PRON-C": { meaning: "pronouns that agree", example: "he, him" },
  "PRON-PRON-NC": { meaning: "pronouns that differ", example: "he, they" },
  "ENT-PRON": { meaning: "a phrase and a pronoun", example: "Ruiz, him" },
  "MATCH": { meaning: "the same content words", example: "a boat, the boat" },
  "CONTAINS": { meaning: "one has the other's words", example: "Ana Ruiz, Ruiz" },
  "OTHER": { meaning: "different words", example: "Ruiz, the mayor" },
};
