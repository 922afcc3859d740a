// What the register calls things.

export const KINDS = { must: "must", must_not: "must not", may: "may", right: "has the right" };

export const STATES = {
  unreviewed: { label: "Not reviewed", tone: "plain" },
  confirmed: { label: "Confirmed", tone: "good" },
  rejected: { label: "Rejected", tone: "bad" },
  recheck: { label: "Check again", tone: "warn" },
  obsolete: { label: "Obsolete", tone: "plain" },
};

export const LIMITS = { conditions: "Condition", exceptions: "Exception", deadlines: "Deadline" };

export const oneLine = (text) => text.replace(/\s*\n\s*/g, " ");
