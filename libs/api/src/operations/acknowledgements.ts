import * as z from "zod";
import { operation } from "../operation.ts";
import { flag, id, ofApplications, paging, time } from "../parameters.ts";
import { Acknowledgement, AcknowledgementPage } from "../shapes/acknowledgement.ts";

const MAX_REASON_LENGTH = 1_000;

export const listAcknowledgements = operation({
  path: "/acknowledgements",
  summary: "Acknowledgements, newest first",
  query: { ...ofApplications, episode: id.optional(), open: flag.optional(), ...paging() },
  response: AcknowledgementPage,
});

export const getAcknowledgement = operation({
  path: "/acknowledgements/{id}",
  summary: "One acknowledgement",
  params: { id },
  response: Acknowledgement,
});

export const acknowledge = operation({
  method: "POST",
  path: "/acknowledgements",
  summary: "Acknowledge an open episode as it is now, in place of any earlier acknowledgement",
  body: z.strictObject({
    episode: id,
    reason: z
      .string("it must be a text that says why")
      .trim()
      .min(1, "it must not be empty")
      .max(MAX_REASON_LENGTH, `it may have at most ${MAX_REASON_LENGTH} characters`),
    until: time,
  }),
  status: 201,
  response: Acknowledgement,
});

export const withdrawAcknowledgement = operation({
  method: "DELETE",
  path: "/acknowledgements/{id}",
  summary: "Withdraw an acknowledgement. One that has ended stays as it is",
  params: { id },
  response: Acknowledgement,
});
