import type { ApplicationVerdict, Rules } from "@driftline/model";
import {
  authenticity,
  type Claim,
  claimOf,
  type Deployment,
  DeploymentEvidence,
  type Mark,
  marksUnder,
  type Tally,
} from "@driftline/ownership";
import { Ledger } from "./ledger.ts";
import type { Declaration, Offer } from "./offer.ts";

/** A mark on a live object that stands for the application. */
export interface Bearing {
  readonly mark: Mark;
  readonly authenticity: ReturnType<typeof authenticity>;
}

const STRONGEST_FIRST: readonly Bearing["authenticity"][] = ["genuine", "open", "copy"];

/** What the fold holds on one application. */
export class Application {
  offer: Offer;
  /** Its own rules and the cluster's, less those that have lapsed. */
  rules: Rules = {};
  desired: ReadonlyMap<string, Declaration> = new Map();
  /** The keys that its source declares more than once. */
  duplicates: readonly string[] = [];
  deployment: Deployment = { claims: [], managers: [] };
  /** All of it must be judged anew, as soon as it can be. */
  stale = true;
  /** The last verdict that went out as a finding, and whether all its resources' have. */
  stated: { readonly verdict: ApplicationVerdict; readonly at: number } | undefined;
  resourcesStated = false;
  readonly evidence = new DeploymentEvidence();
  readonly ledger: Ledger;

  constructor(offer: Offer, clusterRuleUse: Tally) {
    this.offer = offer;
    this.ledger = new Ledger(clusterRuleUse);
  }

  get name(): string {
    return this.offer.definition.name;
  }

  /** The strongest of an object's marks that stands for this application. */
  bearing(marks: readonly Mark[], desiredElsewhere: boolean): Bearing | undefined {
    const bearings = marksUnder(marks, this.rules.tracking).flatMap((mark) => {
      const claim = this.deployment.claims.find((candidate) => claimOf(candidate) === claimOf(mark));
      const bearing = { mark, authenticity: authenticity(mark, this.deployment.managers) };
      return claim && reaches(claim, bearing, desiredElsewhere) ? [bearing] : [];
    });
    const rank = (bearing: Bearing): number => STRONGEST_FIRST.indexOf(bearing.authenticity);
    return bearings.sort((left, right) => rank(left) - rank(right))[0];
  }
}

/** The weaker a claim, the less it takes in. */
function reaches({ basis }: Claim, { mark, authenticity }: Bearing, desiredElsewhere: boolean): boolean {
  switch (basis) {
    case "own":
      return true;
    case "borrowed":
      return !desiredElsewhere;
    case "presumed":
      return authenticity !== "copy" || mark.labelKey === undefined;
  }
}
