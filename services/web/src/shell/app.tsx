import type { Session } from "@driftline/api";
import { type ReactNode, useEffect, useRef } from "react";
import { isRefusal } from "../api/client.ts";
import { ApplicationView } from "../application/application-view.tsx";
import { ClusterView } from "../clusters/cluster-view.tsx";
import { ClustersView } from "../clusters/clusters-view.tsx";
import { FleetView } from "../fleet/fleet-view.tsx";
import { GroupsView } from "../groups/groups-view.tsx";
import { HistoryView } from "../history/history-view.tsx";
import { ImagesView } from "../images/images-view.tsx";
import { LiveProvider } from "../live/live-context.tsx";
import { ResourceView } from "../resource/resource-view.tsx";
import { Link } from "../routing/link.tsx";
import { usePathname } from "../routing/location.ts";
import { parseRoute, type Route } from "../routing/routes.ts";
import { useSession, viewerKey } from "../session/session.ts";
import { SignIn } from "../session/sign-in.tsx";
import { PageHeader } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { ErrorBoundary } from "./error-boundary.tsx";
import { Logo } from "./logo.tsx";
import { TopBar } from "./top-bar.tsx";

export function App(): ReactNode {
  const query = useSession();
  const session = isRefusal(query.error) ? undefined : query.data;
  if (session && (session.identity || session.authentication === "none")) {
    return (
      // A new key drops all that was read with other rights.
      <LiveProvider key={viewerKey(session)}>
        <Shell session={session} />
      </LiveProvider>
    );
  }
  return (
    <main className="gate">
      <Logo />
      <Loaded what="Driftline" query={{ data: session, error: query.error, refetch: query.refetch }}>
        {(signedOut) => <SignIn session={signedOut} />}
      </Loaded>
    </main>
  );
}

function Shell({ session }: { readonly session: Session }): ReactNode {
  const pathname = usePathname();
  const route = parseRoute(pathname);
  const main = useRef<HTMLElement>(null);
  const shown = useRef(pathname);
  // A followed link is gone with its view, which would leave the keyboard's focus nowhere.
  useEffect(() => {
    if (shown.current !== pathname) main.current?.focus({ preventScroll: true });
    shown.current = pathname;
  }, [pathname]);
  return (
    <>
      <TopBar route={route} session={session} />
      <main id="main" ref={main} tabIndex={-1}>
        <ErrorBoundary key={pathname}>{route ? <View route={route} /> : <NotFound />}</ErrorBoundary>
      </main>
    </>
  );
}

function View({ route }: { readonly route: Route }): ReactNode {
  switch (route.kind) {
    case "fleet":
      return <FleetView />;
    case "groups":
      return <GroupsView />;
    case "history":
      return <HistoryView />;
    case "images":
      return <ImagesView />;
    case "clusters":
      return <ClustersView />;
    case "cluster":
      return <ClusterView cluster={route.cluster} />;
    case "application":
      return <ApplicationView route={route} />;
    case "resource":
      return <ResourceView route={route} />;
  }
}

function NotFound(): ReactNode {
  return (
    <div className="page">
      <PageHeader title="There is no such page" lead={<Link href="/">Go to the fleet</Link>} />
    </div>
  );
}
